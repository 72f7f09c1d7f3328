package etlbench.format.hdf5;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import net.razorvine.pickle.IObjectConstructor;
import net.razorvine.pickle.Opcodes;
import net.razorvine.pickle.PickleUtils;
import net.razorvine.pickle.Unpickler;
import org.jspecify.annotations.Nullable;

/** Reads a Python pickle as data. Where it names a function and calls it, the name and the arguments are only noted. */
final class Pickle extends Unpickler {
    /** A Python name, or what calling one would have made. */
    static final class Call implements IObjectConstructor {
        final String name;
        final Object[] arguments;

        @Nullable
        Object state;

        Call(String name, Object[] arguments) {
            this.name = name;
            this.arguments = arguments;
        }

        @Override
        public Object construct(Object[] given) {
            return new Call(name, given);
        }
    }

    private Pickle() {}

    static @Nullable Object read(ByteBuffer bytes) throws IOException {
        return new Pickle()
                .load(new ByteArrayInputStream(
                        bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining()));
    }

    @Override
    protected Object dispatch(short opcode) throws IOException {
        switch (opcode) {
            case Opcodes.GLOBAL -> named(PickleUtils.readline(input), PickleUtils.readline(input));
            case Opcodes.STACK_GLOBAL -> {
                Object name = stack.pop();
                named(stack.pop(), name);
            }
            case Opcodes.BUILD -> {
                Object state = stack.pop();
                ((Call) stack.peek()).state = state;
            }
            case Opcodes.INST, Opcodes.OBJ ->
                throw new IOException("a pickle holds an instance of a Python 2 class, which is not supported");
            default -> {
                return super.dispatch(opcode);
            }
        }
        return NO_RETURN_VALUE;
    }

    private void named(Object module, Object name) {
        stack.add(new Call(module + "." + name, new Object[0]));
    }
}
