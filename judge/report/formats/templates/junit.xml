<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="judge" tests="{{count}}" failures="{{failures}}" errors="{{errors}}">
  <testsuite name="{{report.problem}}" tests="{{count}}" failures="{{failures}}" errors="{{errors}}" skipped="{{skipped}}">
    <properties>
      <property name="submission" value="{{report.submission}}"/>
      <property name="verdict" value="{{report.verdict}}"/>
{{#has_grade}}
      <property name="score" value="{{report.score}}"/>
{{/has_grade}}
      <property name="max_score" value="{{report.max_score}}"/>
    </properties>
{{#tests}}
    <testcase classname="{{class}}" name="{{name}}" time="{{seconds}}">{{#points}}<properties><property name="score" value="{{score}}"/><property name="max_score" value="{{max_score}}"/></properties>{{/points}}{{#failure}}<failure type="{{type}}" message="{{message}}">{{detail}}</failure>{{/failure}}{{#error}}<error type="{{type}}" message="{{message}}">{{detail}}</error>{{/error}}{{#skipped}}<skipped message="an earlier case of its group failed"/>{{/skipped}}</testcase>
{{/tests}}
    <system-out>{{feedback}}</system-out>
  </testsuite>
</testsuites>
