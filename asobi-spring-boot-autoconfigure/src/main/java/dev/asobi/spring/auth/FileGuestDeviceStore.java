package dev.asobi.spring.auth;

import dev.asobi.spring.protocol.AsobiException;
import java.util.Optional;

/** A guest's device in a file. */
record FileGuestDeviceStore(SecretFile file) implements GuestDeviceStore {

    /** Two stores may name one file. */
    private static final Object CREATION = new Object();

    @Override
    public GuestDevice loadOrCreate() {
        return load().orElseGet(this::create);
    }

    @Override
    public void forget() {
        this.file.delete();
    }

    private GuestDevice create() {
        GuestDevice device = GuestDevice.generate();
        synchronized (CREATION) {
            this.file.create(
                    SecretFile.newContent().put("device_id", device.id()).put("device_secret", device.secret()));
        }
        // Someone else may have got there first.
        return load().orElseThrow();
    }

    private Optional<GuestDevice> load() {
        try {
            return this.file
                    .read()
                    .map((json) -> new GuestDevice(
                            json.path("device_id").stringValue(""),
                            json.path("device_secret").stringValue("")));
        } catch (IllegalArgumentException ex) {
            throw new AsobiException(
                    "guest.device_file_unusable",
                    "Cannot use the guest device file %s. %s. Restore it, or delete it to start over as a new guest"
                            .formatted(this.file, ex.getMessage()));
        }
    }
}
