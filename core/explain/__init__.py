"""Results as words: number formats, tables, sentences and the glossary."""
