// Declarations of every kind, for property tests and fuzzers. They are JSON with ' for ".
#pragma once

#include <stdio.h>

#include "problem/declared/declared.h"

#define RETURNING(type, params) "{'function':'f','returns':'" type "','params':[" params "]}"
#define FUNCTION(params) RETURNING("int", params)
#define GRAPH(rules)                                                                               \
    FUNCTION("{'name':'n','type':'int','values':[1,30]},{'name':'edges','type':'int[][]',"         \
             "'rows':[0,20],'columns':[[0,'n-1'],[0,'n-1'],[1,1000]],'graph':" rules "}")
#define SEARCH_TREE                                                                                \
    RETURNING(                                                                                     \
        "TreeNode",                                                                                \
        "{'name':'t','type':'TreeNode','length':[0,90],'values':[-50,50],'search_tree':true}")
#define STACK                                                                                      \
    "{'class':'Stack','calls':[2,70],'params':[{'name':'size','type':'int','values':[1,9]}],"      \
    "'methods':[{'name':'pop','returns':'int','needs':1,'adds':-1},"                               \
    "{'name':'push','returns':'void','adds':1,'params':[{'name':'x','type':'int','values':[0,'"    \
    "size']}]},"                                                                                   \
    "{'name':'find','returns':'string[]','params':["                                               \
    "{'name':'s','type':'string','length':[0,5],'alphabet':'ab "                                   \
    "'},{'name':'at','type':'int','values':[0,'len(s)']}]}]}"

static const char *const declarations[] = {
    RETURNING("long",
              "{'name':'n','type':'long','values':[-9223372036854775808,9223372036854775807]},"
              "{'name':'b','type':'bool'},{'name':'c','type':'char','alphabet':' z1'}"),
    RETURNING("bool",
              "{'name':'a','type':'int[]','length':[0,99],'values':[-2147483648,2147483647]},"
              "{'name':'s','type':'string','length':[0,12],'alphabet':'a 1\\\\'},"
              "{'name':'g','type':'int[][]','rows':[1,12],'cols':[1,12],'values':[3,9]}"),
    RETURNING("int[]", "{'name':'a','type':'int[]','length':[0,99],'values':[-60,60],'sorted':true,"
                       "'distinct':true},"
                       "{'name':'k','type':'int','values':[1,'len(a)']},{'name':'target','type':'"
                       "int','values':[-99,99]}"),
    RETURNING("long[]", "{'name':'a','type':'long[]','length':[1,50],'values':[-"
                        "9223372036854775808,9223372036854775807],'distinct':true},"
                        "{'name':'b','type':'bool[]','length':'len(a)'},{'name':'x','type':'long','"
                        "values':[0,9223372036854775807]}"),
    FUNCTION("{'name':'order','type':'int[]','length':[1,80],'values':[1,'len(order)'],'distinct':"
             "true}"),
    RETURNING("int[][]", "{'name':'n','type':'int','values':[1,9]},{'name':'a','type':'int[]','"
                         "length':'2*n','values':[0,'n*(n-1)/2']},"
                         "{'name':'b','type':'int[]','length':'n','values':[5,9]}"),
    RETURNING("bool[]", "{'name':'m','type':'int[][]','rows':[1,12],'cols':'rows','values':[-9,9],'"
                        "item':{'sorted':true}},"
                        "{'name':'k','type':'int','values':[1,'len(m) * len(m[0])']}"),
    FUNCTION("{'name':'spans','type':'int[][]','rows':[0,40],'columns':[[0,20],['row[0]+1',21]],'"
             "sorted':true,'distinct':true}"),
    RETURNING("string[][]", "{'name':'r','type':'int[][][]','length':[0,5],'item':{'length':[0,4],'"
                            "item':{'length':[0,6],'values':[0,9],'sorted':true}}}"),
    RETURNING("string",
              "{'name':'words','type':'string[]','length':[2,30],'distinct':true,'item':{'length':["
              "0,6],'alphabet':['a-c',' ']}},"
              "{'name':'word','type':'string','length':[1,4],'alphabet':'cba','sorted':true}"),
    RETURNING("char[][]",
              "{'name':'board','type':'char[][]','rows':[1,9],'cols':[1,9],'alphabet':'0 '},"
              "{'name':'cs','type':'char[]','length':[0,9],'alphabet':['a-e'],'distinct':true}"),
    RETURNING("double[]", "{'name':'x','type':'double','values':[-0.5,100]},"
                          "{'name':'xs','type':'double[]','length':[0,70],'values':[-1,1],'"
                          "decimals':5,'sorted':true}"),
    RETURNING("ListNode", "{'name':'lists','type':'ListNode[]','length':[0,9],'item':{'length':[0,"
                          "9],'values':[-5,5],'sorted':true}},"
                          "{'name':'head','type':'ListNode','length':[0,70],'values':[0,9]}"),
    RETURNING("TreeNode[]",
              "{'name':'p','type':'TreeNode','length':[0,70],'values':[0,9]},"
              "{'name':'q','type':'TreeNode','length':[1,70],'values':[0,99],'distinct':true}"),
    RETURNING("bool", "{'name':'a','type':'ListNode','length':[0,70],'values':[0,9],'cycle':true},"
                      "{'name':'b','type':'ListNode','length':[1,9],'values':[0,9]}"),
    RETURNING("int", "{'name':'words','type':'string[]','length':[2,70],'total':90,'sorted':true,"
                     "'distinct':true,'item':{'length':[1,70],'alphabet':'abc'}}"),
    RETURNING("int", "{'name':'grid','type':'int[][]','rows':[1,70],'cols':[2,70],'values':[0,9],"
                     "'total':100},{'name':'square','type':'char[][]','rows':[1,70],'cols':'rows',"
                     "'alphabet':'ab','total':50}"),
    RETURNING("int", "{'name':'deep','type':'int[][][]','length':[0,20],'total':40,'item':{'length'"
                     ":[1,20],'item':{'length':[0,20],'values':[0,9]}}}"),
    "{'class':'Set','calls':[3,70],'total':80,'methods':[{'name':'add','returns':'void','params':["
    "{'name':'word','type':'string','length':[1,70],'alphabet':'ab'}]},{'name':'size','returns':"
    "'int'}]}",
    SEARCH_TREE,
    GRAPH("'undirected'"),
    GRAPH("'tree'"),
    GRAPH("'acyclic'"),
    GRAPH("['simple','connected']"),
    GRAPH("['directed','simple']"),
    GRAPH("['directed','acyclic']"),
    GRAPH("['directed','acyclic','simple','connected']"),
    STACK,
};

static inline json_t *json_from(const char *text) {
    AUTO_FREE char *quoted = replace_all(text, "'", "\"");
    return json_loads(quoted, 0, NULL);
}

static inline struct signature signature_from(const char *declaration) {
    json_auto_t *json = json_from(declaration);
    struct signature signature = {0};
    struct error error;
    if (!read_signature(&(struct node){.json = json}, &signature, &error)) {
        fprintf(stderr, "%s: %s\n", declaration, error.message);
        abort();
    }
    return signature;
}
