"""Word-processor files, books and editions: DOCX, ODT, RTF, EPUB and TEI."""
