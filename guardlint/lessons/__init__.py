"""Read, compile, prove and write a lesson."""
