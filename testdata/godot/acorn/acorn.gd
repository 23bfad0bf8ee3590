extends Area2D


func _on_body_entered(squirrel: Squirrel) -> void:
	squirrel.collect()
	queue_free()
