package dev.asobi.spring.contract;

import org.jspecify.annotations.Nullable;

/** What a server may lack, and the reason with which it then refuses. */
enum Feature {
    WORLD("The server has no world mode 'meadow'", "not_found"),
    RESUMABLE_WORLD("The server has no world mode 'meadow_ttl'", "not_found"),
    GUESTS("The server has no guest sign-in", "guest.disabled"),
    QUESTS("The server has no 'quests' extension", "rpc.unknown_method"),
    ARENA("The server has no match mode 'arena'", "not_found"),
    STORE(
            "The server's store lists nothing for 1 to 50 gold: insert a row into item_defs and one into store_listings",
            null),
    BINARY_WIRE("The server does not grant the binary wire", null),
    OPS("The server's ops secret is not known", null);

    final String absence;

    final @Nullable String refusal;

    Feature(String absence, @Nullable String refusal) {
        this.absence = absence;
        this.refusal = refusal;
    }
}
