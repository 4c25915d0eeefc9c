"""What a change did to the tests: which it deleted, and which it left in place but switched off."""
