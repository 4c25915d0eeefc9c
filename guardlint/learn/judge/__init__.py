"""Step 3: set the drafts against the evidence: `proof`, `survey`, `ranking`, then `confidence`."""
