<?xml version="1.0" encoding="utf-8"?>
{% set address = view.absolute_link("feed", **params.changed(sort="relevance").parameters) %}
<feed xmlns="http://www.w3.org/2005/Atom" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">
  <id>{{ address }}</id>
  <title>{{ params.query }} · {{ view.name }}</title>
  <updated>{{ updated }}</updated>
  <author><name>{{ view.name }}</name></author>
  <link rel="self" type="application/atom+xml" href="{{ address }}"/>
  <link rel="alternate" type="text/html" href="{{ view.absolute_link('search', **params.parameters) }}"/>
  <opensearch:totalResults>{{ total }}</opensearch:totalResults>
  {% for entry in entries %}
  {% set hit = entry.hit %}
  {% set copy = hit.snapshot and view.absolute_link(hit.snapshot[1:], q=params.query) %}
  <entry>
    <id>urn:tshol:page:{{ entry.first_key }}</id>
    <title>{{ hit.title or hit.url | short_address }}</title>
    <updated>{{ entry.first_stored_at }}</updated>
    {% if hit.date %}
    <published>{{ hit.date }}T00:00:00Z</published>
    {% endif %}
    {% if hit.site %}
    <author><name>{{ hit.site }}</name></author>
    {% endif %}
    {% if hit.url is web_link %}
    <link rel="alternate" href="{{ hit.url }}"/>
    {% endif %}
    {% if copy %}
    <link rel="{{ 'related' if hit.url is web_link else 'alternate' }}" href="{{ copy }}" title="{{ _('Saved copy') }}"/>
    {% endif %}
    <category term="{{ hit.match }}"/>
    <content type="text">{{ hit.snippet }}</content>
  </entry>
  {% endfor %}
</feed>
