"""Small edits that make a failed claim provable. Nothing here gives a verdict."""
