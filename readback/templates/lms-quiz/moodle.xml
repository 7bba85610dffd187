{% macro category_name(text) %} {{ text.replace("/", "//") }} {% endmacro %}
{% macro mistake(belief) %}{% if belief %}<feedback format="html"><text>{{ ("This answer fits a false belief: " ~ belief.text) | paragraph }}</text></feedback>{% endif %}{% endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for bank in banks %}
<question type="category"><category><text>$course$/top/{{ category_name(title) }}/{{ category_name(bank.name) }}</text></category></question>
{% for variant in bank.variants %}
<question type="{{ 'multichoice' if variant.options else 'numerical' }}">
  <name><text>{{ bank.name }} ({{ loop.index }})</text></name>
  <questiontext format="html"><text>{{ variant | question }}</text></questiontext>
  <generalfeedback format="html"><text>{{ variant.working | paragraph }}</text></generalfeedback>
  <defaultgrade>{{ bank.points | digits }}</defaultgrade>
  {% if variant.options %}
  <single>true</single>
  <shuffleanswers>true</shuffleanswers>
  <answernumbering>none</answernumbering>
  {% for option in variant.options %}
  <answer fraction="{{ 100 if loop.index0 == variant.key else 0 }}" format="html"><text>{{ option | paragraph }}</text>{{ mistake(variant.review(loop.index0).belief) }}</answer>
  {% endfor %}
  {% else %}
  <answer fraction="100"><text>{{ variant.key | digits }}</text><tolerance>0</tolerance></answer>
  {% for number, belief in variant.mistakes %}
  <answer fraction="0"><text>{{ number | digits }}</text><tolerance>0</tolerance>{{ mistake(belief) }}</answer>
  {% endfor %}
  {% endif %}
</question>
{% endfor %}
{% endfor %}
</quiz>
