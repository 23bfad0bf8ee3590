using UnityEngine;

public class Pearl : MonoBehaviour
{
    public int worth = 1;

    void OnTriggerEnter2D(Collider2D other)
    {
        if (!other.TryGetComponent(out Crab crab)) return;
        crab.Collect(worth);
        Destroy(gameObject);
    }
}
