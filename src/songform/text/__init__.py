"""Working on the text of lyrics: cleaning, tokens, language, phonetics and tags."""
