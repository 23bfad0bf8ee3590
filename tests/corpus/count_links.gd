# Starts every scene but those that are given, and counts what a rename or a move must keep: the nodes, and the
# paths, animation tracks and connections that lead somewhere. Nothing is imported, so pictures are left out.
extends SceneTree

var counts := {"scenes": 0, "nodes": 0, "paths": 0, "tracks": 0, "connections": 0}


func _process(_delta: float) -> bool:
	ResourceLoader.set_abort_on_missing_resources(false)
	visit_folder("res://")
	print("counted ", counts)
	return true


func visit_folder(folder: String) -> void:
	for name in DirAccess.get_directories_at(folder):
		visit_folder(folder.path_join(name))
	for name in DirAccess.get_files_at(folder):
		var path := folder.path_join(name)
		if path.ends_with(".tscn") and not path.trim_prefix("res://") in OS.get_cmdline_user_args():
			visit_scene(load(path))


func visit_scene(scene: PackedScene) -> void:
	var top := scene.instantiate() if scene else null
	if top:
		counts.scenes += 1
		root.add_child(top)
		visit_node(top)
		top.free()


func visit_node(node: Node) -> void:
	counts.nodes += 1
	for property in node.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			var value = node.get(property.name)
			counts.paths += int(value is Node or (value is NodePath and node.has_node(value)))
	for connection in node.get_incoming_connections():
		counts.connections += int(connection.flags & CONNECT_PERSIST != 0)
	if node is AnimationPlayer and node.has_node(node.root_node):
		for name in node.get_animation_list():
			var animation: Animation = node.get_animation(name)
			for track in animation.get_track_count():
				counts.tracks += int(node.get_node(node.root_node).has_node(animation.track_get_path(track)))
	for child in node.get_children():
		visit_node(child)
