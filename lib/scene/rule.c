#include "scene/rule.h"

#include <scenetool/check.h>

#define ROW(constant, name, summary) { name, summary },
static const sct_rule_info rules[] = { SCT_RULES(ROW) };

const char *sct_rule_id(sct_rule rule) {
    return rules[rule].name;
}

const sct_rule_info *sct_rule_at(size_t index) {
    return index < SCT_RULE_COUNT ? &rules[index] : NULL;
}
