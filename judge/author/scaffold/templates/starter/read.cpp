{{#is_scalar}}
{{#is_char}}
cin.get({{&place}});
{{/is_char}}
{{#is_bool}}
{{&place}} = (cin >> ws).get() == '1';
{{/is_bool}}
{{#is_number}}
cin >> {{&place}};
{{/is_number}}
{{/is_scalar}}
{{#is_string}}
getline(cin, {{&place}});
{{/is_string}}
{{#node}}
read{{&node}}({{&place}});
{{/node}}
{{#may_cycle}}
readCycle({{&place}});
{{/may_cycle}}
{{#is_array}}
{{#is_grid}}
int {{&count}}, {{&columns}};
cin >> {{&count}} >> {{&columns}};
{{/is_grid}}
{{#has_count}}
int {{&count}};
cin >> {{&count}};
{{/has_count}}
{{#ends_count_line}}
cin.ignore(); // the end of the line
{{/ends_count_line}}
{{&place}}.resize({{&count}});
for (int {{&index}} = 0; {{&index}} < {{&count}}; {{&index}}++){{&open}}
{{&item}}
{{#open}}
}
{{/open}}
{{/is_array}}
{{#ends_line}}
cin.ignore(); // the end of the line
{{/ends_line}}
