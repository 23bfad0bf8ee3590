extends CanvasLayer

@onready var total := get_tree().get_node_count_in_group("acorns")


func show_score(acorns: int, lives: int) -> void:
	$Score.text = str(acorns)
	for heart in $Lives.get_children():
		heart.visible = heart.get_index() < lives
	if acorns == total:
		$Hint.text = "Ready for winter!"
