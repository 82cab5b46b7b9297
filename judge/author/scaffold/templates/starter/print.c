{{#is_bool}}
printf("%s{{&end}}", {{&place}} ? "true" : "false");
{{/is_bool}}
{{#format}}
printf("{{&format}}{{&end}}", {{&place}});
{{/format}}
{{#node}}
print{{&node}}({{&place}});
{{/node}}
{{#is_array}}
printf("%d\n", {{&size}});
for ({{&index}} = 0; {{&index}} < {{&size}}; {{&index}}++){{&open}}
{{&item}}
{{#open}}
}
{{/open}}
{{#is_flat}}
printf("\n");
{{/is_flat}}
{{/is_array}}
