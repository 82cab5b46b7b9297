{{#is_scalar}}
{{&place}} = {{#is_number}}{{&convert}}(input()){{/is_number}}{{^is_number}}input(){{#is_bool}} == "1"{{/is_bool}}{{/is_number}}
{{/is_scalar}}
{{#is_string}}
{{&place}} = input()
{{/is_string}}
{{#node}}
{{&place}} = read{{&node}}()
{{/node}}
{{#may_cycle}}
readCycle({{&place}})
{{/may_cycle}}
{{#is_flat}}
{{#has_count}}
input()  # the count
{{/has_count}}
{{#holds_chars}}
{{&place}} = [*input()]
{{/holds_chars}}
{{^holds_chars}}
{{&place}} = [{{#convert}}{{&convert}}(word){{/convert}}{{^convert}}word == "1"{{/convert}} for word in input().split()]
{{/holds_chars}}
{{/is_flat}}
{{#is_array}}
{{^is_flat}}
{{&place}} = [None] * int(input(){{#is_grid}}.split()[0]{{/is_grid}})
for {{&index}} in range(len({{&place}})):
{{&item}}
{{/is_flat}}
{{/is_array}}
