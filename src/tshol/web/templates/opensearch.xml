<?xml version="1.0" encoding="utf-8"?>
{% set language = "&lang=" ~ view.chosen.code if view.chosen else "" %}
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>{{ view.name[:16] }}</ShortName>
  <Description>{{ _("Search the Tibetan-language web") }}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image width="16" height="16" type="image/svg+xml">{{ view.permalink("static/icon.svg") }}</Image>
  <Url type="text/html" method="get" template="{{ view.permalink('search?q={searchTerms}' ~ language) }}"/>
  <Url type="application/atom+xml" method="get" template="{{ view.permalink('feed?q={searchTerms}') }}"/>
  <Url type="application/x-suggestions+json" method="get" template="{{ view.permalink('api/suggest?q={searchTerms}') }}"/>
</OpenSearchDescription>
