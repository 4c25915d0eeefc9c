"""Step 3: set the drafts against the evidence: `evidence`, `ranking`, then `confidence`."""
