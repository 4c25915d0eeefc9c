"""Put numbers under the ratchet: `[metrics]`."""
