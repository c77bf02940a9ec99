package dev.asobi.spring.extension.scanned;

import dev.asobi.spring.ops.AsobiOpsExtension;

@AsobiOpsExtension("quests")
interface ScannedAdmin {

    ScannedQuests.Reward define(String questKey);
}
