package dev.asobi.spring.extension.scanned;

import dev.asobi.spring.extension.AsobiExtension;

/** Not public, as an application's interfaces often are not. */
@AsobiExtension("quests")
interface ScannedQuests {

    Reward claim(String questKey);

    record Reward(String questKey) {}
}
