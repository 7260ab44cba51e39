"""How an edition divides a text: works, folios and pages."""
