extends Area2D

## How far it crawls to each side, in pixels.
@export var reach := 12.0

var time := 0.0

@onready var middle := position.x


func _physics_process(delta: float) -> void:
	time += delta
	position.x = middle + sin(time) * reach
	$Sprite.flip_h = cos(time) < 0


func _on_body_entered(squirrel: Squirrel) -> void:
	squirrel.hurt()
