package dev.asobi.spring.test.internal.lua;

/** One running call of a Lua function. Its variables have the slots that {@link Scope} gave them. */
record Frame(LuaVm vm, Variable[] slots, Object[] varargs) {

    void declare(int slot, Object value) {
        this.slots[slot] = new Variable(this.vm.nextSerial(), value);
    }

    Object get(int slot) {
        return this.slots[slot].value;
    }

    void set(int slot, Object value) {
        Variable variable = this.slots[slot];
        if (this.vm.predatesCall(variable.savedAt)) {
            Object old = variable.value;
            this.vm.onUndo(() -> variable.value = old);
            variable.savedAt = this.vm.nextSerial();
        }
        variable.value = value;
    }

    /** A local, which closures share. */
    static final class Variable {

        final long serial;

        Object value;

        /** The serial at which it was made, or last saved for undoing. Once in each call is enough. */
        private long savedAt;

        private Variable(long serial, Object value) {
            this.serial = serial;
            this.savedAt = serial;
            this.value = value;
        }
    }
}
