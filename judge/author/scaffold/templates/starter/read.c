{{#is_scalar}}
scanf("{{&scan_format}}", &{{&place}});
{{/is_scalar}}
{{#is_string}}
readLine(&{{&place}});
{{/is_string}}
{{#node}}
read{{&node}}(&{{&place}});
{{/node}}
{{#may_cycle}}
readCycle({{&place}});
{{/may_cycle}}
{{#is_array}}
{{#is_grid}}
scanf("%d %d", &{{&size}}, &{{&columns}});
{{/is_grid}}
{{#has_count}}
scanf("%d", &{{&size}});
{{/has_count}}
{{#ends_count_line}}
getchar(); // the end of the line
{{/ends_count_line}}
{{#blocks}}
{{&place}} = malloc({{&size}} * sizeof({{&item_type}}));
{{/blocks}}
for ({{&index}} = 0; {{&index}} < {{&size}}; {{&index}}++){{&open}}
{{&item}}
{{#open}}
}
{{/open}}
{{/is_array}}
{{#ends_line}}
getchar(); // the end of the line
{{/ends_line}}
