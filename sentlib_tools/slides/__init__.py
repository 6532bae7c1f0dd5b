"""`sentlib slides`: a reveal.js deck, derived from a lesson's built notebook."""
