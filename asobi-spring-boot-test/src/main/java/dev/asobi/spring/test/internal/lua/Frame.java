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
        Object old = variable.value;
        variable.value = value;
        if (this.vm.predatesCall(variable.serial)) {
            this.vm.onUndo(() -> variable.value = old);
        }
    }

    /** A local, which closures share. */
    static final class Variable {

        private final long serial;

        private Object value;

        private Variable(long serial, Object value) {
            this.serial = serial;
            this.value = value;
        }
    }
}
