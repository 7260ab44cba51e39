"""Files that hold the pages of a site: WARC, WACZ and MediaWiki dumps."""
