class_name Squirrel
extends CharacterBody2D

signal changed(acorns: int, lives: int)

const GRAVITY = 700.0
const WATER_LEVEL = 180.0

@export var speed := 90.0
@export var jump_speed := 270.0

var acorns := 0
var lives := 3

@onready var start := position


func _physics_process(delta: float) -> void:
	velocity.x = Input.get_axis("ui_left", "ui_right") * speed
	velocity.y += GRAVITY * delta
	if is_on_floor() and Input.is_action_just_pressed("ui_accept"):
		velocity.y = -jump_speed
	if velocity.x:
		$Sprite.flip_h = velocity.x < 0
	move_and_slide()
	if position.y > WATER_LEVEL:
		hurt()


func collect() -> void:
	acorns += 1
	changed.emit(acorns, lives)


func hurt() -> void:
	lives -= 1
	position = start
	velocity = Vector2.ZERO
	changed.emit(acorns, lives)
	if lives == 0:
		get_tree().reload_current_scene.call_deferred()
