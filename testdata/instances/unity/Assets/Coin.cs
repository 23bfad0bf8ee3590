public class Coin : UnityEngine.MonoBehaviour { public string id; }
