# Run with `-- REQUEST FOLDER`. REQUEST is JSON with the "paths" to load and the "keys" to translate. It writes what a
# game can see of each resource to FOLDER/facts.json, and each texture's pixels to FOLDER/NUMBER.
extends SceneTree

# A game may treat these warnings as errors.
@warning_ignore_start("untyped_declaration", "unsafe_call_argument", "unsafe_method_access", "unsafe_property_access")
@warning_ignore_start("inferred_declaration", "return_value_discarded")

const SAMPLE = "AVAWay fi, 0123456789 Äé¿ “Ωж”"

var described = {}
var is_from_text = false


func stored_properties(resource):
	var facts = {}
	for property in resource.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE and not property.name.begins_with("cache/"):
			facts[property.name] = describe(resource.get(property.name))
	return facts


func describe(value):
	if value is Resource:
		if not value.is_built_in() or value in described:
			return value.resource_path
		described[value] = true
		return [value.get_class(), value.resource_path.get_slice("::", 1) if is_from_text else "", stored_properties(value)]
	if value is Array:
		return Array(value, TYPE_NIL, "", null).map(describe)
	if value is Dictionary:
		return {"keys": describe(value.keys()), "values": describe(value.values())}
	var bytes = var_to_bytes(value)
	if bytes.size() < 400:
		return [var_to_str(value), bytes.hex_encode()]
	var context = HashingContext.new()
	context.start(HashingContext.HASH_MD5)
	context.update(bytes)
	return context.finish().hex_encode()


func texture_facts(texture, file):
	var image = texture.get_image()
	var facts = {"size": str(texture.get_size()), "mipmaps": image.get_mipmap_count(), "format": image.get_format()}
	if image.is_compressed():
		# Its sides are padded to whole blocks.
		image.decompress()
		image.clear_mipmaps()
		image.crop(texture.get_width(), texture.get_height())
		facts.format = "compressed"
	image.convert(Image.FORMAT_RGBA8)
	FileAccess.open(file, FileAccess.WRITE).store_buffer(image.get_data())
	return facts


func sound_facts(sound):
	var facts = stored_properties(sound)
	facts.length = sound.get_length()
	var playback = sound.instantiate_playback()
	playback.start()
	facts.played = describe(playback.mix_audio(1.0, 20000))
	return facts


func font_facts(font):
	var facts = {}
	for size in [8, 16, 33]:
		var metrics = [font.get_ascent(size), font.get_descent(size), font.get_string_size(SAMPLE, 0, -1, size)]
		for letter in SAMPLE:
			var glyph = font.get_glyph_index(size, letter.unicode_at(0), 0)
			metrics.append(font.get_char_size(letter.unicode_at(0), size))
			metrics.append(TextServerManager.get_primary_interface().font_get_glyph_size(font.get_rids()[0], Vector2i(size, 0), glyph))
		facts["metrics at %d" % size] = describe(metrics)
	facts.merge(stored_properties(font))
	return facts


func translation_facts(translation, keys):
	var facts = {"locale": translation.locale}
	for key in keys:
		facts[key] = translation.get_message(key)
	if not translation is OptimizedTranslation:
		facts.count = translation.get_message_count()
	return facts


# The order of the names and values in a scene's tables makes no difference, but the flags beside their indexes do.
func scene_facts(scene):
	var state = scene.get_state()
	var tables = scene._bundled
	var facts = {"flags": describe(PackedInt32Array(Array(tables.nodes).map(func(number): return number >> 30)))}
	facts.editable = describe(tables.editable_instances)
	# The editor draws the IDs of a model's nodes at random.
	if is_from_text:
		facts.node_ids = describe(tables.node_ids)
	facts.id_paths = tables.id_paths.map(str)
	facts.id_paths.sort()
	for i in state.get_node_count():
		var node = ["path", "type", "owner_path", "index", "groups", "instance", "instance_placeholder"].map(
			func(part): return state.call("get_node_" + part, i))
		for j in state.get_node_property_count(i):
			node.append([state.get_node_property_name(i, j), state.get_node_property_value(i, j)])
		facts["node %d" % i] = describe(node)
	for i in state.get_connection_count():
		facts["connection %d" % i] = describe(["source", "signal", "target", "method", "flags", "binds", "unbinds"].map(
			func(part): return state.call("get_connection_" + part, i)))
	return facts


func facts_of(resource, keys, file):
	if resource is PackedScene:
		return scene_facts(resource)
	if resource and is_from_text:
		return stored_properties(resource)
	if resource is Texture2D:
		return texture_facts(resource, file)
	if resource is AudioStream:
		return sound_facts(resource)
	if resource is FontFile:
		return font_facts(resource)
	if resource is Translation:
		return translation_facts(resource, keys)
	return {}


func _initialize():
	var arguments = OS.get_cmdline_user_args()
	var request = JSON.parse_string(FileAccess.get_file_as_string(arguments[0]))
	var all = []
	for path in request.paths:
		var resource = load(path)
		described.clear()
		is_from_text = path.get_extension() in ["tscn", "tres"]
		var facts = facts_of(resource, request["keys"], arguments[1].path_join(str(all.size())))
		facts["class"] = resource.get_class() if resource else null
		all.append(facts)
	FileAccess.open(arguments[1].path_join("facts.json"), FileAccess.WRITE).store_string(JSON.stringify(all))
	quit()
