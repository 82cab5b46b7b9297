#include "report/clusters.h"

// How many per cent a link may fall short of the best pair, and still join its cluster.
#define MAX_SPREAD 20

// `homes` has, for each id, the first cluster that took it.
static void admit(json_t *homes, json_t *cluster, const char *id) {
    json_t *members = json_object_get(cluster, "members");
    put(members, id, json_true());
    if (!json_object_get(homes, id))
        json_object_set(homes, id, cluster);
}

static void absorb(json_t *homes, json_t *cluster, json_t *other) {
    const char *id;
    const json_t *unused;
    json_object_foreach(json_object_get(other, "members"), id, unused) {
        if (json_object_get(homes, id) == other)
            json_object_del(homes, id);
        admit(homes, cluster, id);
    }
    json_object_del(other, "members");
}

static bool is_within_reach(const json_t *cluster, const json_t *pairs, double percent) {
    const json_t *best = json_array_get(pairs, (size_t)member_number(cluster, "pair"));
    return member_number(best, "percent") - percent <= MAX_SPREAD;
}

static void link_pair(json_t *clusters, json_t *homes, const json_t *pairs, size_t index) {
    const json_t *pair = json_array_get(pairs, index);
    const char *a = member_string(pair, "a"), *b = member_string(pair, "b");
    json_t *cluster = json_object_get(homes, a), *other = json_object_get(homes, b);
    if (cluster && cluster == other)
        return;
    if (!cluster || (other && member_number(other, "pair") < member_number(cluster, "pair"))) {
        json_t *later = cluster;
        cluster = other;
        other = later;
    }
    if (!cluster || !is_within_reach(cluster, pairs, member_number(pair, "percent"))) {
        if (other)
            return;
        cluster = json_pack("{sI s{}}", "pair", (json_int_t)index, "members");
        json_array_append_new(clusters, cluster);
    }
    if (other)
        absorb(homes, cluster, other);
    admit(homes, cluster, a);
    admit(homes, cluster, b);
    json_object_set(cluster, "least", json_object_get(pair, "percent"));
}

json_t *clusters_of_matches(const json_t *matches) {
    json_auto_t *by_work = json_object();
    json_t *clusters = json_array(), *match;
    size_t i;
    json_array_foreach(matches, i, match) {
        json_t *cluster = json_object_get(by_work, member_string(match, "b"));
        if (!cluster) {
            cluster = json_pack("{sI s[] s[]}", "pair", (json_int_t)i, "members", "percents");
            json_array_append_new(clusters, cluster);
            json_object_set(by_work, member_string(match, "b"), cluster);
        }
        json_array_append(json_object_get(cluster, "members"), json_object_get(match, "a"));
        json_array_append(json_object_get(cluster, "percents"), json_object_get(match, "percent"));
        json_object_set(cluster, "least", json_object_get(match, "percent"));
    }
    return clusters;
}

json_t *clusters_of_pairs(const json_t *pairs) {
    json_auto_t *clusters = json_array(), *homes = json_object();
    for (size_t i = 0; i < json_array_size(pairs); i++)
        link_pair(clusters, homes, pairs, i);
    json_t *list = json_array(), *cluster;
    size_t i;
    json_array_foreach(clusters, i, cluster) {
        json_t *members = json_object_get(cluster, "members");
        if (!members)
            continue;
        json_t *ids = json_array();
        const char *id;
        const json_t *unused;
        json_object_foreach(members, id, unused) {
            json_array_append_new(ids, json_string(id));
        }
        put(cluster, "members", ids);
        json_array_append(list, cluster);
    }
    return list;
}
