"""How right `interpret` is, on the TurkuNLP annotations. See docs/records.md."""
