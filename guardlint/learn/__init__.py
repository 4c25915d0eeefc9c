"""Turn an incident into a proved lesson, and replay a lesson on history."""
