{% macro field(label, entry) %}<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>{% endmacro %}
{% macro material(html) %}<material><mattext texttype="text/html">{{ html }}</mattext></material>{% endmacro %}
{% macro feedback(ident, text) %}<itemfeedback ident="{{ ident }}"><flow_mat>{{ material(text | paragraph) }}</flow_mat></itemfeedback>{% endmacro %}
{% macro showing(ident) %}<displayfeedback feedbacktype="Response" linkrefid="{{ ident }}"/>{% endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ id }}" title="{{ title }}">
<qtimetadata>{{ field("cc_maxattempts", 1) }}</qtimetadata>
<section ident="root_section">
{% for bank in banks %}
{% set group = id ~ "_" ~ loop.index %}
<section ident="{{ group }}" title="{{ bank.name }}">
<selection_ordering><selection>
  <selection_number>1</selection_number>
  <selection_extension><points_per_item>{{ bank.points | digits }}</points_per_item></selection_extension>
</selection></selection_ordering>
{% for variant in bank.variants %}
<item ident="{{ group }}_{{ loop.index }}" title="{{ bank.name }} ({{ loop.index }})">
  <itemmetadata><qtimetadata>
    {{ field("question_type", "multiple_choice_question" if variant.options else "numerical_question") }}
    {{ field("points_possible", bank.points | digits) }}
  </qtimetadata></itemmetadata>
  <presentation>
    {{ material(variant | question) }}
    {% if variant.options %}
    <response_lid ident="response1" rcardinality="Single"><render_choice>
      {% for option in variant.options %}
      <response_label ident="option{{ loop.index0 }}">{{ material(option | paragraph) }}</response_label>
      {% endfor %}
    </render_choice></response_lid>
    {% else %}
    <response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib></response_str>
    {% endif %}
  </presentation>
  {# Canvas gives full marks to every number that has a condition, so wrong numbers get no feedback. #}
  {% set mistakes = variant.mistakes if variant.options else () %}
  <resprocessing>
    <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
    <respcondition continue="Yes"><conditionvar><other/></conditionvar>{{ showing("general_fb") }}</respcondition>
    {% for place, _ in mistakes %}
    <respcondition continue="Yes"><conditionvar><varequal respident="response1">option{{ place }}</varequal></conditionvar>{{ showing("option" ~ place ~ "_fb") }}</respcondition>
    {% endfor %}
    <respcondition continue="No">
      {% set key = variant.key | digits %}
      {% if variant.options %}
      <conditionvar><varequal respident="response1">option{{ key }}</varequal></conditionvar>
      {% else %}
      <conditionvar><or>
        <varequal respident="response1">{{ key }}</varequal>
        <and><vargte respident="response1">{{ key }}</vargte><varlte respident="response1">{{ key }}</varlte></and>
      </or></conditionvar>
      {% endif %}
      <setvar action="Set" varname="SCORE">100</setvar>
    </respcondition>
  </resprocessing>
  {{ feedback("general_fb", variant.working) }}
  {% for place, belief in mistakes %}
  {{ feedback("option" ~ place ~ "_fb", "This answer fits a false belief: " ~ belief.text) }}
  {% endfor %}
</item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
