# The example game sees only the public headers. It lies beside the drawing module, where the library looks.
test: $(BUILD)/gem_game
$(BUILD)/gem_game: tests/examples/gem_game.c $(BUILD)/libscenetool.a
	$(CC) -std=c11 -Ilib/include $(WARNINGS) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIB_LIBS) -lm
