package dev.asobi.sample.admin;

import dev.asobi.spring.extension.AsobiExtension;

/** What a player can ask of the extension. */
@AsobiExtension("quests")
interface Quests {

    Reward claim(Claim claim);

    record Claim(String questKey) {}

    record Reward(String questKey, int reward) {}
}
