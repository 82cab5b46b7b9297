{{#is_bool}}
print("true" if {{&place}} else "false", end="{{&end}}")
{{/is_bool}}
{{#format}}
print({{&place}}{{#is_item}}, end="{{&end}}"{{/is_item}})
{{/format}}
{{#node}}
print{{&node}}({{&place}})
{{/node}}
{{#is_array}}
print({{#kept}}{{&kept}}{{/kept}}{{^kept}}len({{&place}}){{/kept}})
for {{&index}} in range({{#kept}}{{&kept}}{{/kept}}{{^kept}}len({{&place}}){{/kept}}):
{{&item}}
{{#is_flat}}
print()
{{/is_flat}}
{{/is_array}}
