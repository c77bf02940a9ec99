package dev.asobi.spring.http.chat;

import dev.asobi.spring.protocol.GameData;
import java.time.Instant;

/** A chat or direct message as the server's database keeps it. Operators are not told its {@code metadata}. */
public record StoredMessage(
        String id,
        String channelId,
        String channelType,
        String senderId,
        String content,
        GameData metadata,
        Instant sentAt) {}
