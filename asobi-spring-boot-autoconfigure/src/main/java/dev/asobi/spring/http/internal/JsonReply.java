package dev.asobi.spring.http.internal;

/** The text of a reply that is a JSON object. It is bound straight from this, since a tree takes twenty times the room. */
public final class JsonReply {

    final byte[] text;

    JsonReply(byte[] text) {
        this.text = text;
    }
}
