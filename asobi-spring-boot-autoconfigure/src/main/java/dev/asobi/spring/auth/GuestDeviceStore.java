package dev.asobi.spring.auth;

import java.nio.file.Path;

/** Keeps one guest's device between runs. Its methods may block. */
public interface GuestDeviceStore {

    /**
     * Keeps the device in an owner-only file. A file that is damaged, or from a newer release, is an error and is never
     * overwritten.
     *
     * <p>The file holds one JSON object, {@code {"version":1,"device_id":"...","device_secret":"..."}}.
     *
     * @param file the file, which is created with its directories on first use
     * @return the store
     */
    static GuestDeviceStore file(Path file) {
        return new FileGuestDeviceStore(new SecretFile(file));
    }

    /**
     * Returns the device, first keeping a {@linkplain GuestDevice#generate() new one} if there is none. A store that
     * cannot be read must throw, since a new device would abandon the account.
     *
     * @return the device
     */
    GuestDevice loadOrCreate();

    /** Removes the device, if there is one. */
    void forget();
}
