package dev.asobi.spring.slice;

import dev.asobi.spring.extension.AsobiExtension;
import java.util.Map;

@AsobiExtension("quests")
interface Quests {

    Map<String, String> claim(String questKey);
}
