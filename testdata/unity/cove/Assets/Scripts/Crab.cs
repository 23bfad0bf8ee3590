using UnityEngine;
using UnityEngine.UI;

public class Crab : MonoBehaviour
{
    public float speed = 4;
    public Text score;

    int pearls;

    void FixedUpdate()
    {
        var direction = new Vector2(Input.GetAxis("Horizontal"), Input.GetAxis("Vertical"));
        GetComponent<Rigidbody2D>().velocity = Vector2.ClampMagnitude(direction, 1) * speed;
    }

    public void Collect(int worth)
    {
        pearls += worth;
        score.text = pearls.ToString();
    }
}
