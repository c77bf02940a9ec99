package dev.asobi.spring.test.internal.net;

/** What carries one socket's frames from the server: a TCP connection, a virtual one, or a puppet's. */
public interface Transport {

    /** Says whether more can be written without the client falling too far behind. */
    default boolean isWritable() {
        return true;
    }

    void write(Frame frame);

    /** Sends a close frame, and closes. */
    void close(int code, String reason);

    /** Closes with no close frame. */
    void cut();

    boolean isOpen();

    /** Stops or resumes reading from the client. While it is stopped, the client's going is not noticed either. */
    void setReading(boolean reading);
}
