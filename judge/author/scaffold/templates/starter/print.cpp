{{#is_bool}}
cout << boolalpha << {{&place}} << "{{&end}}";
{{/is_bool}}
{{#format}}
cout << {{&place}}{{#end}} << "{{&end}}"{{/end}};
{{/format}}
{{#node}}
print{{&node}}({{&place}});
{{/node}}
{{#is_array}}
cout << {{#kept}}{{&kept}}{{/kept}}{{^kept}}{{&place}}.size(){{/kept}} << "\n";
for (int {{&index}} = 0; {{&index}} < {{#kept}}{{&kept}}{{/kept}}{{^kept}}(int){{&place}}.size(){{/kept}}; {{&index}}++){{&open}}
{{&item}}
{{#open}}
}
{{/open}}
{{#is_flat}}
cout << "\n";
{{/is_flat}}
{{/is_array}}
