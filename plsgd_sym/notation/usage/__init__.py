"""The habits of notation of one document."""
