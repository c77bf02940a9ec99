package dev.asobi.sample.admin;

import dev.asobi.spring.ops.AsobiOpsExtension;

/** What an operator can ask of the extension. */
@AsobiOpsExtension("quests")
interface QuestOps {

    Definition define(Quest quest);

    record Quest(String key, int goal) {}

    record Definition(Quest defined) {}
}
