<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ id }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>{{ title }}</title>
  <quiz_type>assignment</quiz_type>
  <points_possible>{{ banks | sum(attribute="points") | digits }}</points_possible>
  <allowed_attempts>1</allowed_attempts>
  <hide_results>always</hide_results>
  <available>false</available>
</quiz>
